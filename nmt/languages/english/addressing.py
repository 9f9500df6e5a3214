"""English has one `you`, so a text shows its register by whom it greets and by its wording."""

from nmt.languages.addressing import Addressing, Cues, ThirdPerson

_FAMILY = r"m[ou]m(?:my)?|mam+a|dad(?:dy)?|papa|gran(?:ny|ma|pa|d?dad|dma|dpa)?|nana?|aunt(?:ie|y)|sis|bro|kiddo"
_PET_NAME = r"honey|darling|sweetheart|sweetie|babe|baby|my love|my dear|buddy|mate|dude|pal|son|my friend|guys|kids"
_GREETING = r"(?:(?:my )?dear(?:est)?|hi|hello|hey|hiya|good (?:morning|afternoon|evening))[,!]? "
_TITLE = r"mrs?|m[sx]|miss|dr|prof(?:essor)?|sirs?|madam|ladies"
_ROLE = (
    r"(?:valued |esteemed )?(?:customer|client|guest|member|user|patient|applicant|candidate|partner|supplier|tenant"
    r"|resident|subscriber|shareholder|investor|passenger|visitor|reader|parent|participant|hiring manager)s?"
)
_NAME = r"(?-i:\p{Lu}\p{Ll}+)"
_LINE_END = r"(?= ?(?:[,!:.–—-]|$))"

_GROUP = "all|both|everyone|everybody|team|guys|folks|kids"

_AUXILIARY = "are|were|do|did|have|had|can|could|will|would|shall|should|may|might|must"
_CONJUNCTION = (
    "and|or|but|so|then|if|unless|when|whenever|while|once|until|before|after|as|because|since|that|whether|though"
    "|although|where|wherever|what|whatever|which|who|how|why"
)
_PREPOSITION = "about|against|at|by|for|from|in|into|of|on|over|through|to|towards?|with|within|without"
_DETERMINER = "an?|the|my|your|his|her|its|our|their|this|these|those|all|any|some|each|every|no"
_TAKES_OBJECT = r"(?:help|let|mak|made|giv|gave|show|sen[dt]|keep|kept|contact|inform|ask|call|see|saw|lov|miss)\w{0,3}"
_INFINITIVE = r"(?:will|can|may|to) (?!ensure|know|think|hope|say|mean|believe|suggest|recommend|assume)\w+"
_YOU_AS_OBJECT = (
    rf"(?<=\w )(?<!\b(?:(?:{_AUXILIARY})(?:n['’]?t)?|can['’]t|won['’]t|{_CONJUNCTION}|than|thank) )"
    rf"(?:you(?= ?(?:[^\w\s'’]|$)| (?:{_PREPOSITION}|{_DETERMINER}|{_CONJUNCTION}|up|out|back|soon|again|here|home)\b)"
    rf"|(?<=\b(?:{_PREPOSITION}|{_TAKES_OBJECT}|{_INFINITIVE}) )you(?!['’]\w| (?:{_AUXILIARY})\b))"
)
_CLAUSE_START = r"^\W*|[^\w\s'’]\s*|\b(?:and|or|but|so|then|now|just|first|simply|always) "
_NOT_A_VERB = (
    rf"(?!do\b|have\b)(?:{_AUXILIARY})|{_CONJUNCTION}|{_PREPOSITION}|{_DETERMINER}"
    "|i|you|he|she|it|we|they|there|here|not|yeah|oh|well|ok(?:ay)?|thank"
)
# A word that has no ending, and that is not followed by a verb as a subject would be
_BARE_VERB = (
    rf"(?!(?:{_NOT_A_VERB})\b)\p{{L}}+(?<![^su]s|[^e]ed|\w{{3}}ing|[^p]ly)"
    rf"(?! (?:is|was|has|you|(?!do\b)(?:{_AUXILIARY}))\b)"
)

ADDRESSING = Addressing(
    formal=Cues(
        salutation=rf"{_GREETING}(?:{_TITLE}|{_ROLE})|to whom it may concern|ladies and gentlemen"
        rf"|dear (?!aunt|uncle|gran|cousin){_NAME} {_NAME}{_LINE_END}",
        wording=r"(?:yours )?(?:sincerely|faithfully)|yours truly|respectfully|(?:kind|best) regards|sir|madam|ma['’]am"
        r"|please (?:find|note|be advised|do not hesitate|contact)|we (?:regret|apologi[sz]e|are pleased|would like)"
        r"|thank you for (?:contacting|your)|kindly|hereby|pursuant|enclosed|invoice|customer|terms and conditions"
        r"|your (?:order|account|enquiry|inquiry|request|application|booking|reservation|payment|contract|company)",
    ),
    informal=Cues(
        salutation=rf"{_GREETING}(?:{_FAMILY}|{_PET_NAME}|mother|father|aunt|uncle|cousin|friends?|folks)"
        rf"|hey|hiya|yo|hi,? (?:(?!there){_NAME}|{_GROUP}){_LINE_END}"
        rf"|{_GREETING}(?P<name>\w+)(?: (?:and|&) \w+)?{_LINE_END}",
        # Someone speaks to a relative or a friend, or of `Mum` as a relative does.
        wording=rf"(?<=^|, |thanks |night |bye )(?:{_FAMILY}|{_PET_NAME})(?=,(?! \w+(?:,| and| or))|[!?]|(?<=, .*)\.?$)"
        r"|(?<=\p{Ll},? |^)(?-i:M[ou]m(?:my)?|Dad(?:dy)?|Grand[mp]a|Grand?dad|Granny)(?! (?-i:\p{Lu}\p{Ll}))"
        r"|(?<!we )(?:love|miss|hate) (?:you|ya)|^(?:(?:lots of|much|with|all my) )?love(?=,|!|$)|^cheers(?=[,!.]|$)"
        r"|^(?:hugs|kisses)|xoxo|(?-i:xx+)$|see ya|^see you (?:soon|later|tomorrow|tonight|then)|^hey"
        r"|lol|lmao|rofl|omg|btw|idk|tbh|thx|pl[sz]|(?:ha){2,}h?|hehe|gonna|wanna|gotta|dunno|kinda|gimme|lemme|y['’]all"
        r"|yeah|yep|yup|nope|nah|dude|you guys|wtf|damn|shit|fuck\w*|(?-i:u|ur)(?= \w)|[:;]-?[)DP]|[😂🤣😘😍😜😉🥰❤]",
    ),
    roles={
        "subject": rf"(?<!thank )(?!{_YOU_AS_OBJECT})(?:you|u|ya|y['’]all)",
        "object": _YOU_AS_OBJECT,
        "owner": "yours?|ur",
        "other_subject": rf"they|she|th[eo]se(?= (?:{_AUXILIARY})\b)",
        "other_owner": "theirs?|them|hers?|its",
        "question": rf"(?<!why )(?:{_AUXILIARY})(?:n['’]?t)? you(?! dare)",
        "order": rf"please|let['’]s|(?<={_CLAUSE_START})(?:don['’]?t|do not|never|{_BARE_VERB})",
        "group": r"you (?:guys|all|both|two(?! \w+s\b)|folks|lot|kids)|(?:all|both|any|each|some|none|two|one) of you"
        rf"|y['’]all|yourselves|{_GREETING}(?:{_GROUP}|friends|colleagues|\w+ (?:and|&) \w+){_LINE_END}"
        r"|(?<=^|, )(?:guys|kids|folks|children|everyone)(?=[,!?](?! \w+(?:,| and))|(?<=, .*)\.$)",
    },
    third_person=ThirdPerson(
        {"they": "you", "their": "your", "her": "your", "themselves": "yourself"},
        people=r"she|her|they|them|their|mr?s|people|staff|children|(?:wo)?men|colleagues|parties|guests"
        r"|\w{2,}(?:[eo]r|ant|(?<!m)ent|ee|ist|ian)s(?<!orders|numbers|offers|fees|lists|transfers|letters|errors)",
        things=r"(?!this|does|thanks|always|perhaps|yours|regards|sometimes)\w{2,}[^\Wsui]s",
    ),
    has_registers=False,
)
