import { useMutation } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Tip() {
  const tip = useMutation({
    mutationKey: ['tip'],
    mutationFn: ({ amount, key }) =>
      api('/tips', { method: 'POST', body: { amount }, headers: { 'Idempotency-Key': key } }),
    retry: 2,
  })
  const give = (amount) => tip.mutate({ amount, key: crypto.randomUUID() })

  return (
    <>
      <button disabled={tip.isPending} onClick={() => give(5)}>
        Tip 5
      </button>
      <p>{tip.isSuccess && `${tip.data.charged} charged in all`}</p>
    </>
  )
}
