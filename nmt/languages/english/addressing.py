"""English has one `you`, so a text shows its register by whom it greets and by its wording."""

from nmt.languages.addressing import Addressing, Cues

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
        rf"|hey|hiya|yo|hi,? (?!there){_NAME}{_LINE_END}|{_GREETING}(?P<name>\w+)(?: (?:and|&) \w+)?{_LINE_END}",
        # Someone speaks to a relative or a friend, or of `Mum` as a relative does.
        wording=rf"(?<=^|, |thanks |night |bye )(?:{_FAMILY}|{_PET_NAME})(?=,(?! \w+(?:,| and| or))|[!?]|(?<=, .*)\.?$)"
        r"|(?<=\p{Ll},? |^)(?-i:M[ou]m(?:my)?|Dad(?:dy)?|Grand[mp]a|Grand?dad|Granny)(?! (?-i:\p{Lu}\p{Ll}))"
        r"|(?<!we )(?:love|miss|hate) (?:you|ya)|^(?:(?:lots of|much|with|all my) )?love(?=,|!|$)|^cheers(?=[,!.]|$)"
        r"|hugs|kisses|xoxo|(?-i:xx+)$|see ya|^see you (?:soon|later|tomorrow|tonight|then)|^hey"
        r"|lol|lmao|rofl|omg|btw|idk|tbh|thx|pl[sz]|(?:ha){2,}h?|hehe|gonna|wanna|gotta|dunno|kinda|gimme|lemme|y['’]all"
        r"|yeah|yep|yup|nope|nah|dude|you guys|wtf|damn|shit|fuck\w*|(?-i:u|ur)(?= \w)|[:;]-?[)DP]|[😂🤣😘😍😜😉🥰❤]",
    ),
    group=r"you (?:guys|all|both|two(?! \w+s\b)|folks|lot|kids)|(?:all|both|any|each|some|none|two|one) of you|y['’]all"
    rf"|yourselves|{_GREETING}(?:all|both|everyone|everybody|team|guys|folks|kids|friends|colleagues|\w+ (?:and|&) \w+)"
    rf"{_LINE_END}|(?<=^|, )(?:guys|kids|folks|children|everyone)(?=[,!?]|(?<=, .*)\.$)",
)
