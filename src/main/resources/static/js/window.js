import { time } from './text.js';

export const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

const DAY_MS = 24 * 3600 * 1000;

/** The API also takes "saturday". */
export const dayOf = (name) => DAYS.find((day) => name.toLowerCase().startsWith(day.toLowerCase()));

/** A window as it was given, and its present or next opening in the reader's time zone. */
export function describeWindow({ days, start = '00:00', end = '00:00', timeZone = 'UTC' }) {
  const rule = `A node starts only ${days ? `on ${days.join(', ')} ` : ''}from ${start} to ${end} (${timeZone}).`;
  const next = nextOpening(days?.map(dayOf) ?? DAYS, start, end, timeZone);
  if (!next) return rule;
  return next.opens <= Date.now()
    ? `${rule} The window is open until ${time(next.closes)}.`
    : `${rule} The window is closed, and opens ${time(next.opens)}.`;
}

function nextOpening(days, start, end, timeZone) {
  const offsetAt = offsetsOf(timeZone);
  if (!offsetAt) return null;
  const instantOf = (wall) => wall - offsetAt(wall - offsetAt(wall));
  const now = Date.now();
  const today = Math.floor((now + offsetAt(now)) / DAY_MS) * DAY_MS;
  const [from, to] = [start, end].map((text) => text.split(':').reduce((hours, minutes) => (hours * 60 + Number(minutes)) * 60_000));
  for (let day = today - DAY_MS; day <= today + 7 * DAY_MS; day += DAY_MS) {
    const closes = instantOf(day + to + (to > from ? 0 : DAY_MS));
    if (days.includes(DAYS.at(new Date(day).getUTCDay() - 1)) && closes > now) return { opens: instantOf(day + from), closes };
  }
  return null;
}

/** Null for a zone that this browser does not know. */
function offsetsOf(timeZone) {
  try {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (instant) => {
      const [, sign, hours, minutes] = /GMT([+-])(\d+):(\d+)/.exec(format.format(instant)) ?? [];
      return sign ? Number(`${sign}1`) * (hours * 60 + Number(minutes)) * 60_000 : 0;
    };
  } catch {
    return null;
  }
}
