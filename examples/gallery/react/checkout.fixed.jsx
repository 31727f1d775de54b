import ky from 'ky'
import { useState } from 'react'

export default function Checkout() {
  const [payments, setPayments] = useState([])
  const [isPaying, setIsPaying] = useState(false)

  async function pay(event) {
    event.preventDefault()
    setIsPaying(true)
    try {
      const payment = await ky.post('/api/payments', { json: { item: 'Teapot', price: 30 } }).json()
      setPayments((earlier) => [...earlier, payment])
    } finally {
      setIsPaying(false)
    }
  }

  return (
    <form onSubmit={pay}>
      <button disabled={isPaying}>Pay 30</button>
      <p>Charged {payments.reduce((sum, { price }) => sum + price, 0)} in all</p>
    </form>
  )
}
