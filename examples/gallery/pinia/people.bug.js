import axios from 'axios'
import { defineStore } from 'pinia'
import { ref } from 'vue'

export const useStore = defineStore('people', () => {
  const selectedId = ref()
  const person = ref()

  async function loadPerson(id) {
    const { data } = await axios.get(`/api/people/${id}`)
    person.value = data
  }

  async function select(id) {
    selectedId.value = id
    await loadPerson(id)
  }

  return { selectedId, person, loadPerson, select }
})
