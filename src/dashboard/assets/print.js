import { within } from './dom.js';

document.getElementById('print')?.addEventListener('click', () => print());

// Paper cannot be unfolded. Under `data-folded`, only what the reader has opened is printed.
addEventListener('beforeprint', () => {
  const folded = within(document, 'details:not([open], [data-folded] *)');
  for (const details of folded) details.setAttribute('open', '');
  const fold = () => folded.forEach((details) => details.removeAttribute('open'));
  addEventListener('afterprint', fold, { once: true });
});
