import { useState } from 'react'
import { api } from '../api.js'

export default function Parcel() {
  const [place, setPlace] = useState()

  async function track() {
    const order = await api('/orders/latest')
    const parcel = await api(`/parcels/${order.parcelId}`)
    setPlace(await api(`/vans/${parcel.vanId}`))
  }

  return (
    <>
      <button onClick={track}>Where is my order?</button>
      <p>{place && `On ${place.street}`}</p>
    </>
  )
}
