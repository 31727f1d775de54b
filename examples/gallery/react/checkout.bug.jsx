import ky from 'ky'
import { useState } from 'react'

export default function Checkout() {
  const [payments, setPayments] = useState([])

  async function pay(event) {
    event.preventDefault()
    const payment = await ky.post('/api/payments', { json: { item: 'Teapot', price: 30 } }).json()
    setPayments((earlier) => [...earlier, payment])
  }

  return (
    <form onSubmit={pay}>
      <button>Pay 30</button>
      <p>Charged {payments.reduce((sum, { price }) => sum + price, 0)} in all</p>
    </form>
  )
}
