// The API gives a sentence's context as text. This finds which of its neighbours that is.

const SIDES = ["source", "translation"];
const NEAREST = [-1, 1, -2, -3, -4];

/** `length` offsets in document order, of which the last is `last`, without the sentence's own. */
function run(side, length, last) {
  const offsets = [];
  for (let offset = last; offsets.length < length; offset--) if (offset) offsets.unshift(offset);
  return offsets.map((offset) => ({ side, offset }));
}

/** A context is a window on one side, and then the translations just before the sentence. Either may be empty. */
function* shapes(length) {
  for (const last of [-1, 1]) {
    for (let inWindow = length; inWindow > 0; inWindow--) {
      for (const side of SIDES) yield [...run(side, inWindow, last), ...run("translation", length - inWindow, -1)];
    }
  }
}

/** The {side, index} of each sentence that the model read for this one. */
export function contextOf(segments, index) {
  const { context } = segments[index];
  // Capitals are restored in a translation after the next sentence has read it.
  const holds = ({ side, offset }, text) => segments[index + offset]?.[side].toLowerCase() === text.toLowerCase();
  // The whole shape comes first, since a repeated sentence fits in several places.
  const whole = [...shapes(context.length)].find((shape) => shape.every((place, n) => holds(place, context[n])));
  const around = NEAREST.flatMap((offset) => SIDES.map((side) => ({ side, offset })));
  const places = whole ?? context.flatMap((text) => around.find((place) => holds(place, text)) ?? []);
  return places.map(({ side, offset }) => ({ side, index: index + offset }));
}
