class Vector {
  constructor(x, y) {
    this.x = x
    this.y = y
  }
  add(other) {
    this.x += other.x
    this.y += other.y
  }
  scale(factor) {
    this.x *= factor
    this.y *= factor
  }
}

export class Particle {
  constructor(index) {
    this.position = new Vector(index + 0.5, 2 * index + 0.5)
    this.velocity = new Vector(0.1, 0.2)
  }
  update() {
    this.velocity.scale(0.999)
    this.position.add(this.velocity)
  }
}
