// Runs Verdaccio in the current folder, with no uplink, and prints its address and a token for it.
const { runServer } = require('verdaccio')

const config = {
  self_path: `${process.cwd()}/config.yaml`,
  storage: `${process.cwd()}/storage`,
  auth: { htpasswd: { file: `${process.cwd()}/htpasswd` } },
  uplinks: {},
  web: { enable: false },
  log: { type: 'stderr', level: 'fatal' },
  packages: {
    'open-*': { access: '$all', publish: '$authenticated' },
    '**': { access: '$authenticated', publish: '$authenticated' },
  },
}

runServer(config).then(server =>
  server.listen(0, '127.0.0.1', async () => {
    const url = `http://127.0.0.1:${server.address().port}/`
    const response = await fetch(`${url}-/user/org.couchdb.user:author`, {
      method: 'PUT',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ name: 'author', password: 'for the tests' }),
    })
    console.log(url, (await response.json()).token)
  }),
)
