// The two texts that git has woven into one file, in the styles merge, diff3 and zdiff3.

export interface MarkedSide {
  /** What git wrote after the marker, such as `HEAD` or a branch. */
  label: string;
  text: string;
}

const MARKER = /^\ufeff*(<{7,}|\|{7,}|={7,}|>{7,})(?: (.*))?$/;
/** A file that both sides have renamed has its path after the label. */
const PATH = /:[^:]*\.json$/i;

/** Git's "ours", then "theirs". Each has what git could merge by itself. Undefined unless the markers are whole. */
export function splitAtMarkers(text: string): [MarkedSide, MarkedSide] | undefined {
  const [ours, theirs] = [
    { label: '', text: '' },
    { label: '', text: '' },
  ];
  let opening = '';
  let last = '';
  for (const line of text.split(/\r?\n/)) {
    const [, marker = '', label = ''] = MARKER.exec(line) ?? [];
    const isOutside = last === '' || last === '>';
    // A conflict within a conflict has longer markers.
    if (isOutside ? marker.startsWith('<') : marker.length === opening.length) {
      last = marker.charAt(0);
      if (isOutside) opening = marker;
      if (last === '<') ours.label ||= label.replace(PATH, '');
      if (last === '>') theirs.label ||= label.replace(PATH, '');
      continue;
    }
    if (isOutside || last === '<') ours.text += `${line}\n`;
    if (isOutside || last === '=') theirs.text += `${line}\n`;
  }
  return last === '>' ? [ours, theirs] : undefined;
}
