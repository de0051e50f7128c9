package session

import (
	"strings"

	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/render/figure"
)

// playground takes a setup, and writes the playground for an embed.
func playground(c *call) error {
	setup, err := cluster.ReadSetup(c.Argument)
	if err != nil {
		return err
	}
	c.parts["playground"] = string(cluster.Playground(setup, "playground"))
	return nil
}

// addStyle sends the style sheet of workers and questions with them, so that the page's first script need not hold it.
func (c *call) addStyle() {
	for _, name := range []string{"side", "dialog", "playground"} {
		if cluster.IsIn(c.parts[name]) || strings.Contains(c.parts[name], `class="note question"`) {
			c.parts["style"] = cluster.Style + figure.ChoiceStyle
		}
	}
}
