import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { api } from '../api.js'

const withSeat = (id, mine) => (seats) => seats.map((seat) => (seat.id === id ? { ...seat, mine } : seat))

export default function Seats() {
  const client = useQueryClient()
  const { data: seats = [] } = useQuery({ queryKey: ['seats'], queryFn: () => api('/seats') })
  const book = useMutation({
    mutationFn: (id) => api(`/seats/${id}/booking`, { method: 'POST' }),
    async onMutate(id) {
      await client.cancelQueries({ queryKey: ['seats'] })
      const previous = client.getQueryData(['seats'])
      client.setQueryData(['seats'], withSeat(id, true))
      return { previous }
    },
    onError(error, id, { previous }) {
      client.setQueryData(['seats'], previous)
    },
  })

  return (
    <>
      {seats.map(({ id, mine }) => (
        <button key={id} disabled={mine} onClick={() => book.mutate(id)}>
          Book seat {id}
        </button>
      ))}
      <p>You have {seats.filter(({ mine }) => mine).length} booked</p>
    </>
  )
}
