import { useQuery } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Rates() {
  const { error, failureCount, refetch } = useQuery({
    queryKey: ['rates'],
    queryFn: () => api('/rates'),
    enabled: false,
    retry: 12,
    retryDelay: 0,
  })

  return (
    <>
      <button onClick={() => refetch()}>Get the rates</button>
      <p>{error ? `Gave up after ${failureCount} tries: ${error.message}` : `${failureCount} tries`}</p>
    </>
  )
}
