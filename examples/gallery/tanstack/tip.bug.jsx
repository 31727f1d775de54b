import { useMutation } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Tip() {
  const tip = useMutation({
    mutationKey: ['tip'],
    mutationFn: (amount) => api('/tips', { method: 'POST', body: { amount } }),
    retry: 2,
  })

  return (
    <>
      <button disabled={tip.isPending} onClick={() => tip.mutate(5)}>
        Tip 5
      </button>
      <p>{tip.isSuccess && `${tip.data.charged} charged in all`}</p>
    </>
  )
}
