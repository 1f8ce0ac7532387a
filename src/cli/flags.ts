/** For a flag that can be repeated. */
export function gather(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
