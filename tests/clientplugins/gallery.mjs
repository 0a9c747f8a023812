// A client script with every kind of node. It shows the last thing that the user did to one.
export const inject = ['slots']

const picture = 'iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAABlBMVEVQnpUqZ7HuQYSTAAAAVklEQVQI12NgIBawgEkHIE5i'
  + 'ZGDgAPEZGRYwMKikaS1gYHbxCGHgmDlZkCFllsokBm6VmZkMv+5//c/w/mf8UoYY+5/zGX7fj//FMHf/tdkM/4GAWAIAHcs6'
  + 'fnwYzZMAAAAASUVORK5CYII='
const tones = ['muted', 'success', 'warning', 'error']

export function apply(ctx) {
  let last = 'Nothing yet'
  const heard = what => value => last = `${what} ${JSON.stringify(value ?? null)}`
  const lastDone = () => ({ type: 'text', style: 'small', text: last })

  ctx.slots.fill('conversation.view', {
    title: 'Words',
    render: () => [
      { type: 'text', style: 'title', text: 'Release 2.4' },
      'Plain <b>text</b> wraps where it has to, and is never read as markup.',
      { type: 'row', children: tones.map(tone => ({ type: 'text', tone, text: tone })) },
      { type: 'markdown', text: '## Notes\n\nSome **bold**, `code` and a [link](https://a.test).\n\n- one\n- two' },
      { type: 'code', language: 'python', text: 'def total(lines):\n    return sum(lines)  # in cents\n' },
      { type: 'diff', path: 'a.py', text: '--- a\n@@ -41,2 +41,2 @@\n def total():\n-    return 1\n+    return 2\n' },
      { type: 'divider' },
      { type: 'form', submit: 'Deploy', onSubmit: heard('submitted'), values: { copies: 2 }, schema: {
        properties: {
          name: { type: 'string', title: 'Name' },
          copies: { type: 'integer', title: 'Copies', description: 'How many to start.' },
          fast: { type: 'boolean', title: 'Fast' },
        },
        required: ['name'],
      } },
      lastDone(),
    ],
  })

  ctx.slots.fill('details', {
    title: 'Data',
    render: () => [
      { type: 'card', title: 'Tests', children: [
        { type: 'progress', text: 'Running 31 of 50', value: 0.62 },
        { type: 'row', children: [
          { type: 'button', text: 'Again', style: 'primary', onClick: heard('clicked') },
          { type: 'button', text: 'Skip', disabled: true },
          { type: 'spacer' },
          { type: 'image', label: 'Logo', data: picture },
        ] },
      ] },
      { type: 'list', label: 'Jobs', onSelect: heard('job'), items: [
        { text: 'api', detail: 'passed', hint: '4 s', tone: 'success' },
        { text: 'web', detail: '2 errors', hint: '9 s', tone: 'error' },
      ] },
      { type: 'tree', label: 'Sources', onSelect: heard('source'), items: [
        { text: 'src', open: true, children: ['main.c', { text: 'net', children: ['tcp.c'] }] },
      ] },
      { type: 'table', label: 'Sizes', onSelect: heard('size'), columns: ['File', { text: 'KiB', align: 'right' }],
        rows: [['app.js', 412], ['style.css', 38]] },
      { type: 'chart', labels: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'],
        series: [{ name: 'Cold', values: [42, 38, 45, 31, 29] }, { name: 'Warm', values: [12, 14, null, 9, 8] }] },
      { type: 'chart', kind: 'bar', labels: ['a', 'b', 'c'], series: [{ values: [3, -1, 5] }] },
      { type: 'slot', name: 'gallery/more' },
      lastDone(),
    ],
  })
  ctx.slots.fill('gallery/more', { render: () => 'From another entry' })
}
