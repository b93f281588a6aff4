package agentrun

import "time"

// clock is a timeout that can stand still while a person decides.
type clock struct {
	timer   *time.Timer
	left    time.Duration
	resumed time.Time
}

func startClock(limit time.Duration, expire func()) *clock {
	return &clock{timer: time.AfterFunc(limit, expire), left: limit, resumed: time.Now()}
}

func (c *clock) pause() {
	c.timer.Stop()
	c.left -= time.Since(c.resumed)
}

func (c *clock) resume() {
	c.resumed = time.Now()
	c.timer.Reset(c.left)
}
