import fc from 'fast-check';
import t from 'tap';
import { envLine, readEnvFile } from '../../src/app/env-file.js';

t.test('a value is quoted as Compose reads it', async (t) => {
  t.equal(envLine('A', 'x #$HOME"\\n'), `A='x #$HOME"\\n'`);
  t.equal(envLine('A', "it's"), "A='it\\'s'");
  for (const value of ['ends\\', "a\\'b", 'two\nlines'])
    t.throws(() => envLine('A', value), /cannot hold that/);
});

t.test('every value that is written is read back', async (t) => {
  const values = fc
    .string({ unit: fc.constantFrom(...`a'"\`\\#$={} \té`) })
    .filter((value) => !/\\('|$)/.test(value));
  const isReadBack = (value) => readEnvFile(`${envLine('A', value)}\r\nB=1`).A === value;
  t.doesNotThrow(() => fc.assert(fc.property(values, isReadBack), { numRuns: 2000 }));
});

t.test('a quoted Windows folder, and a comment after quotes, are read as before', async (t) => {
  t.strictSame(readEnvFile(`A='C:\\data\\'\nexport B = 'x' # it's B\nC="y#z"`), {
    A: 'C:\\data\\',
    B: 'x',
    C: 'y#z',
  });
});

t.test('lines may end in any of the three ways', async (t) => {
  t.strictSame(readEnvFile('# A note\rA=1\r\nB=2\nC=3\r'), { A: '1', B: '2', C: '3' });
});
