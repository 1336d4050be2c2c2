// Command neuralnet trains a small neural network to tell two noisy spirals
// apart, and prints its loss and accuracy on held-out points. It stands for
// any training script. All that it knows of bolab is where to keep checkpoints.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

var (
	rate       = flag.Float64("lr", 0.01, "the learning rate")
	layers     = flag.Int("layers", 2, "the number of hidden layers")
	width      = flag.Int("width", 16, "the units in each hidden layer")
	activation = flag.String("activation", "tanh", "relu or tanh")
	solver     = flag.String("solver", "adam", "adam or sgd")
	momentum   = flag.Float64("momentum", 0, "the momentum of sgd")
	epochs     = flag.Int("epochs", 40, "the number of passes over the data, earlier runs included")
)

const (
	batchSize = 16
	batches   = 20 // in an epoch
)

type example struct {
	point []float64
	label float64 // 0 or 1
}

func spirals(rng *rand.Rand, n int) []example {
	examples := make([]example, n)
	for i := range examples {
		label, radius := float64(i%2), 0.2+1.8*rng.Float64()
		sin, cos := math.Sincos(1.5*math.Pi*radius + math.Pi*label)
		examples[i] = example{[]float64{radius*cos + 0.1*rng.NormFloat64(), radius*sin + 0.1*rng.NormFloat64()}, label}
	}
	return examples
}

// weight holds a value, its gradient over the current batch, and the solver's running means.
type weight struct{ value, gradient, mean, square float64 }

// layer has a row of weights for each unit, with the bias last.
type layer struct {
	rows           [][]weight
	output, blamed []float64 // each unit's value, and the loss's derivative by it
}

type network []layer

func newNetwork(rng *rand.Rand) network {
	net, inputs := make(network, *layers+1), 2
	for l := range net {
		units := *width
		if l == *layers {
			units = 1
		}
		net[l] = layer{make([][]weight, units), make([]float64, units), make([]float64, units)}
		for u := range units {
			net[l].rows[u] = make([]weight, inputs+1)
			for i := range inputs {
				net[l].rows[u][i].value = rng.NormFloat64() * math.Sqrt(2/float64(inputs))
			}
		}
		inputs = units
	}
	return net
}

// forward returns the log odds that a point has label 1.
func (net network) forward(input []float64) float64 {
	for l, layer := range net {
		for u, row := range layer.rows {
			sum := row[len(input)].value
			for i, x := range input {
				sum += row[i].value * x
			}
			if l < *layers && *activation == "relu" {
				sum = max(sum, 0)
			} else if l < *layers {
				sum = math.Tanh(sum)
			}
			layer.output[u] = sum
		}
		input = layer.output
	}
	return input[0]
}

// backward adds one example's part to the gradients.
func (net network) backward(e example) {
	net[*layers].blamed[0] = (1/(1+math.Exp(-net.forward(e.point))) - e.label) / batchSize
	for l := *layers; l >= 0; l-- {
		input, below := e.point, make([]float64, len(e.point))
		if l > 0 {
			input, below = net[l-1].output, net[l-1].blamed
		}
		clear(below)
		for u, row := range net[l].rows {
			blame := net[l].blamed[u]
			if y := net[l].output[u]; l < *layers && *activation == "tanh" {
				blame *= 1 - y*y
			} else if l < *layers && y == 0 {
				continue
			}
			row[len(input)].gradient += blame
			for i, x := range input {
				row[i].gradient += blame * x
				below[i] += blame * row[i].value
			}
		}
	}
}

// descend takes the solver's step with the given number, from 1.
func (net network) descend(step int) {
	adamRate := *rate * math.Sqrt(1-math.Pow(0.999, float64(step))) / (1 - math.Pow(0.9, float64(step)))
	for _, layer := range net {
		for _, row := range layer.rows {
			for i := range row {
				w := &row[i]
				if *solver == "adam" {
					w.mean, w.square = 0.9*w.mean+0.1*w.gradient, 0.999*w.square+0.001*w.gradient*w.gradient
					w.value -= adamRate * w.mean / (math.Sqrt(w.square) + 1e-8)
				} else {
					w.mean = *momentum*w.mean + w.gradient
					w.value -= *rate * w.mean
				}
				w.gradient = 0
			}
		}
	}
}

// score returns the mean cross-entropy, and the share of right answers.
func (net network) score(examples []example) (loss, accuracy float64) {
	for _, e := range examples {
		margin := net.forward(e.point) * (2*e.label - 1)
		loss += max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin)))
		if margin > 0 {
			accuracy++
		}
	}
	return loss / float64(len(examples)), accuracy / float64(len(examples))
}

// numbers returns all that training changes, the solver's memory included.
func (net network) numbers() (numbers []*float64) {
	for _, layer := range net {
		for _, row := range layer.rows {
			for i := range row {
				numbers = append(numbers, &row[i].value, &row[i].mean, &row[i].square)
			}
		}
	}
	return numbers
}

// checkpoint has the epoch in its name, so that a run that is cut short spoils nothing for the one that repeats it.
func checkpoint(epoch int) string {
	return filepath.Join(os.Getenv("BOLAB_TRIAL_DIR"), fmt.Sprintf("epoch-%d.json", epoch))
}

func (net network) save(epoch int) error {
	text, err := json.Marshal(net.numbers())
	if err != nil {
		return err
	}
	return os.WriteFile(checkpoint(epoch), text, 0o666)
}

func (net network) load(epoch int) error {
	text, err := os.ReadFile(checkpoint(epoch))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, new(net.numbers()))
}

// train makes one pass over the examples, in an order that depends on the epoch alone.
func (net network) train(examples []example, epoch int) {
	for k, i := range rand.New(rand.NewPCG(3, uint64(epoch))).Perm(len(examples)) {
		if net.backward(examples[i]); (k+1)%batchSize == 0 {
			net.descend((epoch-1)*batches + (k+1)/batchSize)
		}
	}
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	rng := rand.New(rand.NewPCG(1, 2))
	training, heldOut := spirals(rng, batches*batchSize), spirals(rng, 500)
	net := newNetwork(rng)

	// The variable is set only in a study that has a fidelity.
	done, err := strconv.Atoi(os.Getenv("BOLAB_FIDELITY_DONE"))
	keepsCheckpoints := err == nil
	if done > 0 {
		if err := net.load(done); errors.Is(err, os.ErrNotExist) {
			done = 0
		} else if err != nil {
			log.Fatal(err)
		}
	}
	for epoch := done + 1; epoch <= *epochs; epoch++ {
		net.train(training, epoch)
		loss, _ := net.score(training)
		fmt.Printf("epoch %d: training loss %.4f\n", epoch, loss)
		if !(loss < 100) {
			log.Fatal("training has diverged")
		}
	}
	if keepsCheckpoints {
		if err := net.save(*epochs); err != nil {
			log.Fatal(err)
		}
	}
	loss, accuracy := net.score(heldOut)
	fmt.Printf(`{"loss": %v, "accuracy": %v}`+"\n", loss, accuracy)
}
