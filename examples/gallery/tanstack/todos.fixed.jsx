import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Todos() {
  const client = useQueryClient()
  const { data: todos = [], refetch } = useQuery({
    queryKey: ['todos'],
    queryFn: () => api('/todos'),
  })
  const finish = useMutation({
    mutationFn: (id) => api(`/todos/${id}`, { method: 'PATCH', body: { done: true } }),
    async onMutate(id) {
      await client.cancelQueries({ queryKey: ['todos'] })
      client.setQueryData(['todos'], (all) =>
        all.map((one) => (one.id === id ? { ...one, done: true } : one)),
      )
    },
  })

  return (
    <>
      <button onClick={() => refetch()}>Refresh</button>
      <ul>
        {todos.map(({ id, title, done }) => (
          <li key={id}>
            <button disabled={done} onClick={() => finish.mutate(id)}>
              Finish {title}
            </button>
          </li>
        ))}
      </ul>
      <p>{todos.filter(({ done }) => done).length} done</p>
    </>
  )
}
