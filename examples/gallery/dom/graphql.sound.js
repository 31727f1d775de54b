async function graphql(query) {
  const response = await fetch('/api/graphql', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ query }),
  })
  const { data, errors } = await response.json()
  return data ? Object.values(data)[0] : errors[0].message
}

document.querySelector('#load').addEventListener('click', async () => {
  const answers = await Promise.all([
    graphql('query Books { books }'),
    graphql('query Authors { authors }'),
    graphql('query Reviews { reviews }'),
  ])
  document.querySelector('#shelf').textContent = answers.join(', ')
})
