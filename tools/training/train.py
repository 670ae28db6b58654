#!/usr/bin/env python3
"""Trains the motion prior, and writes its weights and its test's example into the source tree."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import torch

import batches
import clips
import export
import network
from clips import Channels
from network import Layer
from optimiser import Optimiser
from sampling import Sampler

ROOT = Path(__file__).resolve().parents[2]
WARM_UP = 60        # Batches.
FULL_PACE = 1200    # Batches, after which the learning rate falls as their square root.
REPORT_EVERY = 250  # Batches. Each report also saves a checkpoint and writes the weights.
AVERAGING = 0.01    # The weights that are written follow the trained ones by this share a batch.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of clips; see docs/prior.md")
    parser.add_argument("--batches", type=int, default=9000)
    parser.add_argument("--steady", type=int, default=8000,
                        help="batches before the learning rate is brought down to 0")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--into", type=Path, default=ROOT, help="the tree to write into")
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")
    args = parser.parse_args()
    if args.batches % REPORT_EVERY or not 0 <= args.steady < args.batches:
        parser.error(f"--batches must be a multiple of {REPORT_EVERY}, and more than --steady")
    return args


def mean_terms(scores: list[Channels]) -> str:
    totals: defaultdict[str, float] = defaultdict(float)
    for terms in scores:
        for name, term in terms.items():
            totals[name] += term.item()
    return " ".join(f"{name} {100 * total / len(scores):.2f}" for name, total in totals.items())


def train(layers: list[Layer], average: list[Layer], optimiser: Optimiser, sampler: Sampler,
          first: int, args: argparse.Namespace) -> list[Channels]:
    """Runs up to the next report. Seeding here makes a resumed run the same as an unbroken one."""
    torch.manual_seed(args.seed * 1_000_000 + first)
    scores: list[Channels] = []
    while len(scores) < REPORT_EVERY:
        for batch in batches.draw(sampler):
            done = first + len(scores)
            terms = batches.score(layers, batch)
            torch.stack(list(terms.values())).sum().backward()
            optimiser.step(min((done + 1) / WARM_UP, 1, (FULL_PACE / (done + 1)) ** 0.5)
                           * min(1, (args.batches - done) / (args.batches - args.steady)))
            for followers, leaders in zip(average, layers):
                for follower, leader in zip(followers, leaders):
                    follower.lerp_(leader.detach(), AVERAGING)
            scores.append({name: term.detach() for name, term in terms.items()})
    return scores


def main() -> None:
    args = parse_arguments()
    torch.set_num_threads(1)  # More gain little at this size, and change the sums' order.
    torch.set_flush_denormal(True)
    cache = ROOT / ".cache"
    cache.mkdir(exist_ok=True)
    library = clips.load(args.clips, cache / f"{args.clips.resolve().name}-clips.pt")
    sampler = Sampler(library, held_out=False)
    torch.manual_seed(0)
    held_out = batches.draw(Sampler(library, held_out=True))

    torch.manual_seed(args.seed)
    layers = network.initial_layers()
    average = [(weight.clone(), bias.clone()) for weight, bias in layers]
    optimiser, done = Optimiser(layers), 0
    checkpoint = args.into / ".cache" / "prior-checkpoint.pt"
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if args.resume:
        state, average, done = torch.load(checkpoint)
        optimiser.restore(state)

    while done < args.batches:
        scores = train(layers, average, optimiser, sampler, done, args)
        done += REPORT_EVERY
        torch.save((optimiser.state(), average, done), checkpoint)
        print(f"batch {done}, {time.process_time():.0f} s, cm: {mean_terms(scores)}\n  held out: "
              + mean_terms([batches.score(average, batch) for batch in held_out]), flush=True)
        recipe = f"seed {args.seed}, {done} of {args.batches} batches, {args.steady} steady"
        export.write(average, library.rows, recipe, args.into)


if __name__ == "__main__":
    main()
