package engine

import (
	"slices"
	"strings"
	"testing"

	"reins/models/tensor"
)

// placeIn reads NAME=VALUE pairs, of which the last wins, as in a child's environment.
func placeIn(environment []string) (Place, error) {
	return ReadPlace(func(name string) string {
		for _, pair := range slices.Backward(environment) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	})
}

func TestALaunchersVariablesGiveAPlace(t *testing.T) {
	const slurm = "SLURM_PROCID=5 SLURM_NTASKS=8 SLURM_LOCALID=1"
	for environment, want := range map[string]Place{
		"":                    {},
		"MASTER_ADDR=a":       {},
		"RANK=0 WORLD_SIZE=1": {},
		slurm:                 {},

		slurm + " MASTER_ADDR=a": {tensor.Meeting{Rank: 5, Size: 8, Host: "a", Port: 29500}, 1},

		slurm + " MASTER_ADDR=::1 RANK=1 WORLD_SIZE=2": {tensor.Meeting{Rank: 1, Size: 2, Host: "::1", Port: 29500}, 1},

		"RANK=3 WORLD_SIZE=4 LOCAL_RANK=0 MASTER_ADDR=a MASTER_PORT=7 TORCHELASTIC_USE_AGENT_STORE=True TORCHELASTIC_RESTART_COUNT=2": {
			tensor.Meeting{Rank: 3, Size: 4, Host: "a", Port: 7, Hosted: true, Attempt: 2}, 0,
		},
	} {
		if got, err := placeIn(strings.Fields(environment)); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", environment, got, err)
		}
		if child, err := placeIn(strings.Fields(environment + " RANK=0 WORLD_SIZE=1")); child.Processes() != 1 || err != nil {
			t.Errorf("%s: a child has %+v, %v", environment, child, err)
		}
	}
}

func TestBadOrPartialVariablesAreRefused(t *testing.T) {
	for environment, want := range map[string]string{
		"RANK=0":                              "WORLD_SIZE is not",
		"WORLD_SIZE=2 MASTER_ADDR=a":          "RANK is not set",
		"RANK=0 WORLD_SIZE=2":                 "MASTER_ADDR is not set",
		"RANK=2 WORLD_SIZE=2 MASTER_ADDR=a":   `RANK is "2", but must be a whole number from 0 to 1`,
		"RANK=0 WORLD_SIZE=two":               `WORLD_SIZE is "two"`,
		"RANK=0 WORLD_SIZE=2 MASTER_ADDR=a:1": "belongs in MASTER_PORT",
		"SLURM_PROCID=0 MASTER_ADDR=a":        "SLURM_NTASKS is not",

		"RANK=0 WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=70000": "MASTER_PORT is",
		"RANK=0 WORLD_SIZE=2 MASTER_ADDR=a LOCAL_RANK=-1":     "LOCAL_RANK is",
	} {
		if _, err := placeIn(strings.Fields(environment)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", environment, err)
		}
	}
}

func TestTheLocalRankPicksTheCard(t *testing.T) {
	for _, c := range []struct {
		asked string
		cards int
		want  string
	}{{"auto", 4, "cuda:3"}, {"cuda", 1, "cuda:0"}, {"cuda:1", 4, "cuda:1"}, {"cpu", 4, "cpu"}, {"auto", 0, "auto"}} {
		if got := (Place{localRank: 3}).device(c.asked, c.cards); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
