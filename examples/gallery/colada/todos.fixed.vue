<script setup>
import { useMutation, useQuery, useQueryCache } from '@pinia/colada'
import { ofetch } from 'ofetch'

const cache = useQueryCache()
const { data: todos, refetch } = useQuery({
  key: ['todos'],
  query: () => ofetch('/api/todos'),
})
const { mutate: finish } = useMutation({
  mutation: (id) => ofetch(`/api/todos/${id}`, { method: 'PATCH', body: { done: true } }),
  onMutate(id) {
    cache.cancelQueries({ key: ['todos'] })
    cache.setQueryData(['todos'], (all) => all.map((one) => (one.id === id ? { ...one, done: true } : one)))
  },
})
</script>

<template>
  <button @click="refetch()">Refresh</button>
  <ul>
    <li v-for="{ id, title, done } in todos" :key="id">
      <button :disabled="done" @click="finish(id)">Finish {{ title }}</button>
    </li>
  </ul>
  <p>{{ todos?.filter(({ done }) => done).length ?? 0 }} done</p>
</template>
