package scheduler

// What only simctl's own queues and package sim need is a method of these types. They are not
// exported, so that the shortcuts which these methods serve can change.
type (
	internalPlan        struct{ *Plan }
	internalReservation struct{ *Reservation }
	internalScheduler   struct{ *Scheduler }
)

// Internal is for the built-in queues. What it returns is no promise.
func (p *Plan) Internal() internalPlan { return internalPlan{p} } //nolint:revive // The type stays out of the API.

// Internal is for the built-in queues. What it returns is no promise.
func (r *Reservation) Internal() internalReservation { return internalReservation{r} } //nolint:revive // The type stays out of the API.

// Internal is for package sim. What it returns is no promise.
func (s *Scheduler) Internal() internalScheduler { return internalScheduler{s} } //nolint:revive // The type stays out of the API.
