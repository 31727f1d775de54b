<script setup>
const { useStore } = defineProps({ useStore: { type: Function, required: true } })
const post = useStore()
</script>

<template>
  <button :disabled="post.liked" @click="post.like()">Like</button>
  <p>{{ post.liked ? '♥ Liked' : '♡ Not liked' }}</p>
  <p>{{ post.problem }}</p>
</template>
