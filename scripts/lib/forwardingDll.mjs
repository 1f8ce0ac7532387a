// A Windows library with no code, whose one export leads to another library's. The offsets are the PE format's.

const BLOCK = 0x200;
const PAGE = 0x1000;
const PE = 0x40;
const OPTIONAL = PE + 24;
const SECTION = OPTIONAL + 240;

/** The export directory, followed by its three tables of one entry each and their texts. */
function exportsOf(library, name, target) {
  const block = Buffer.alloc(BLOCK);
  const [addresses, names, ordinals] = [40, 44, 48];
  let free = 52;
  const place = (text) => {
    const address = PAGE + free;
    free += block.write(text, free) + 1;
    return address;
  };
  const directory = [place(library), 1, 1, 1, PAGE + addresses, PAGE + names, PAGE + ordinals];
  [...directory, place(target), place(name)].forEach((value, index) => block.writeUInt32LE(value, 12 + 4 * index));
  return block;
}

/** `target` is written `library.name`. */
export function forwardingDll(library, name, target) {
  const headers = Buffer.alloc(BLOCK);
  headers.write('MZ');
  headers.write('PE', PE);
  headers.write('.edata', SECTION);
  const fields = [
    [0x3c, PE],
    [PE + 4, 0x8664, 1], // For x64, with one section.
    [PE + 20, SECTION - OPTIONAL, 0x2022], // A library.
    [OPTIONAL, 0x20b], // 64 bits.
    [OPTIONAL + 26, 0x1000], // Its preferred address.
    [OPTIONAL + 32, PAGE], // The alignment in memory, then in the file.
    [OPTIONAL + 36, BLOCK],
    [OPTIONAL + 48, 6], // The oldest Windows.
    [OPTIONAL + 56, 2 * PAGE], // The size in memory, then that of the headers.
    [OPTIONAL + 60, BLOCK],
    [OPTIONAL + 68, 3, 0x140], // For the console, at any address.
    [OPTIONAL + 108, 16], // The number of directories, and the first of them: the exports.
    [OPTIONAL + 112, PAGE, 0, BLOCK],
    [SECTION + 8, BLOCK, 0, PAGE, 0, BLOCK, 0, BLOCK], // Its size and place in memory, then in the file.
    [SECTION + 36, 0x40, 0x4000], // Data, to be read only.
  ];
  for (const [offset, ...words] of fields)
    words.forEach((word, index) => headers.writeUInt16LE(word, offset + 2 * index));
  return Buffer.concat([headers, exportsOf(library, name, target)]);
}
