import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api } from '../api.js'

function Row({ order }) {
  const { data: customer } = useQuery({
    queryKey: ['customer', order.customerId],
    queryFn: () => api(`/customers/${order.customerId}`),
  })
  return <li>{`Order ${order.id} for ${customer?.name ?? '…'}`}</li>
}

export default function Orders() {
  const [enabled, setEnabled] = useState(false)
  const { data: orders = [] } = useQuery({ queryKey: ['orders'], queryFn: () => api('/orders'), enabled })

  return (
    <>
      <button onClick={() => setEnabled(true)}>Show orders</button>
      <ul>
        {orders.map((order) => (
          <Row key={order.id} order={order} />
        ))}
      </ul>
    </>
  )
}
