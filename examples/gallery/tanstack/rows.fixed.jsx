import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api } from '../api.js'

function Row({ order, customer }) {
  return <li>{`Order ${order.id} for ${customer?.name ?? '…'}`}</li>
}

export default function Orders() {
  const [enabled, setEnabled] = useState(false)
  const { data: orders = [] } = useQuery({ queryKey: ['orders'], queryFn: () => api('/orders'), enabled })
  const ids = orders.map((order) => order.customerId)
  const { data: customers = [] } = useQuery({
    queryKey: ['customers', ids],
    queryFn: () => api(`/customers?ids=${ids}`),
    enabled: ids.length > 0,
  })

  return (
    <>
      <button onClick={() => setEnabled(true)}>Show orders</button>
      <ul>
        {orders.map((order) => (
          <Row key={order.id} order={order} customer={customers.find(({ id }) => id === order.customerId)} />
        ))}
      </ul>
    </>
  )
}
