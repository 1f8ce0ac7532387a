// The executable. It loads the rest only when needed, because agents run hooks on every tool call.
async function main(): Promise<void> {
  const { runProgram } = await import('./program.entry');
  await runProgram(process.argv);
}

void main();
