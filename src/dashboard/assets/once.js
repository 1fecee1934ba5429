// The second click of a double click can come after the first one's work is done.
addEventListener(
  'click',
  (event) => {
    if (
      event.detail < 2 ||
      !(/** @type {Element} */ (event.target).closest('button:not([data-add])'))
    )
      return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// A form that the browser posts by itself is busy until the next page has come.
addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.getAttribute('method') !== 'post') return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = 'true';
});

// A page that Back brings out of memory could be busy for good, out of date, or somebody else's.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
