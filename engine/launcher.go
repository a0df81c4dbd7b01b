package engine

import (
	"cmp"
	"math"
	"net"
	"strconv"

	"reins/models/tensor"
)

// defaultPort is PyTorch's.
const defaultPort = 29500

// Place is where a launcher has put this process among those that train a run together.
type Place struct {
	meeting tensor.Meeting
	// localRank counts the processes of this machine, from 0.
	localRank int
}

// Processes is how many were started. A process that no launcher started is the only one.
func (p Place) Processes() int { return max(p.meeting.Size, 1) }

// Rank counts this process among them, from 0.
func (p Place) Rank() int { return p.meeting.Rank }

// Address is where they meet.
func (p Place) Address() string {
	return net.JoinHostPort(p.meeting.Host, strconv.Itoa(p.meeting.Port))
}

// ReadPlace reads the variables that torchrun sets, or Slurm's where MASTER_ADDR is set and RANK is not.
func ReadPlace(getenv func(string) string) (Place, error) {
	rank, size, localRank := "RANK", "WORLD_SIZE", "LOCAL_RANK"
	host := getenv("MASTER_ADDR")
	if getenv(rank) == "" && host != "" && getenv("SLURM_PROCID") != "" {
		rank, size, localRank = "SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"
	}
	var refusal error
	number := func(name string, fallback, least, most int) int {
		text := getenv(name)
		if text == "" {
			return fallback
		}
		value, err := strconv.Atoi(text)
		if err != nil || value < least || value > most {
			refusal = cmp.Or(refusal, invalid("%s is %q, but must be a whole number from %d to %d", name, text, least, most))
		}
		return value
	}
	var p Place
	m := &p.meeting
	m.Size = number(size, 1, 1, math.MaxUint16)
	if getenv(size) == "" && getenv(rank) != "" {
		return Place{}, invalid("%s is set but %s is not: set both to train in several processes, or neither", rank, size)
	}
	if m.Rank = number(rank, 0, 0, m.Size-1); refusal != nil || m.Size == 1 {
		return Place{}, refusal
	}
	for _, name := range []string{rank, "MASTER_ADDR"} {
		if getenv(name) == "" {
			return Place{}, invalid("%s is %d but %s is not set, and training in several processes needs it", size, m.Size, name)
		}
	}
	m.Host, m.Port = host, number("MASTER_PORT", defaultPort, 1, math.MaxUint16)
	if _, _, err := net.SplitHostPort(host); err == nil {
		return Place{}, invalid("MASTER_ADDR is %q, but the port belongs in MASTER_PORT", host)
	}
	m.Hosted, m.Attempt = getenv("TORCHELASTIC_USE_AGENT_STORE") == "True", number("TORCHELASTIC_RESTART_COUNT", 0, 0, math.MaxInt32)
	p.localRank = number(localRank, m.Rank, 0, m.Size-1)
	return p, refusal
}

// device turns a name that leaves the card open into this process's own. Slurm
// may show each process one card only, and processes may outnumber the cards.
func (p Place) device(name string, cards int) string {
	if cards > 0 && (name == "" || name == "auto" || name == "cuda") {
		return tensor.Device{CUDA: true, Index: p.localRank % cards}.String()
	}
	return name
}
