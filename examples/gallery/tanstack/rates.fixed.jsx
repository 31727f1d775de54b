import { useQuery } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Rates() {
  const { error, failureCount, refetch } = useQuery({
    queryKey: ['rates'],
    queryFn: () => api('/rates'),
    enabled: false,
    retry: 3,
    retryDelay: (attempt) => 200 * 2 ** attempt,
  })

  return (
    <>
      <button onClick={() => refetch()}>Get the rates</button>
      <p>{error ? `Gave up after ${failureCount} tries: ${error.message}` : `${failureCount} tries`}</p>
    </>
  )
}
