package commands

type authorizationCmd struct {
	Grant grantCmd `cmd:"" help:"Perform what an agent asked for."`
	Deny  denyCmd  `cmd:"" help:"Turn a request down."`
	List  listCmd  `cmd:"" help:"List requests, open ones first."`
	Show  showCmd  `cmd:"" help:"Show a request in full."`
}

type grantCmd targetWithNote

func (c grantCmd) Run(e *env) error { return e.written(e.service.Grant(e.ctx, c.Target.ID, c.Note)) }

type denyCmd targetWithNote

func (c denyCmd) Run(e *env) error { return e.written(e.service.Deny(e.ctx, c.Target.ID, c.Note)) }
