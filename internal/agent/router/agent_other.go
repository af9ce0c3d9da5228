//go:build !linux

package router

import (
	"context"
	"errors"
)

func Run(context.Context, Config) error { return errors.New("the agent runs only on Linux") }
