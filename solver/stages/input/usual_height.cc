#include "solver/stages/input/usual_height.h"

#include <utility>

#include "solver/math/scalar.h"

namespace sinew {
namespace {

// Metres. An avatar that is too small locks its knees, which shows sooner than one that is large.
constexpr float kGrowPast = 0.004F;
constexpr float kShrinkPast = 0.01F;
constexpr float kDeepestSlouch = 0.055F;
// Knees that stay a little bent are common, so a small drop is weak evidence.
constexpr float kClearDrop = 0.2F;
constexpr float kSmallDropWeight = 0.4F;
// Seconds.
constexpr float kFirstCredit = 1;
constexpr float kMostCredit = 30;
constexpr float kPatiencePerCredit = 6;
constexpr float kLeastPatience = 0.3F;
constexpr float kMostPatience = 20;
constexpr float kBriefRise = 8;  // A rise that lasted less is undone by going back.

}  // namespace

UsualHeight::Held::Held(const Sighting& seen)
    : first_height(seen.height), height(seen.height), credit(kFirstCredit * seen.credit) {}

bool UsualHeight::Held::Holds(float other) const {
  return other > height - kDeepestSlouch && other < first_height + kDeepestSlouch;
}

void UsualHeight::Held::Stay(const Sighting& seen, float more_seconds) {
  if (seen.height > height + kGrowPast) height = seen.height;
  if (credit < kMostCredit * seen.credit) credit += seen.credit * more_seconds;
  seconds = std::min(seconds + more_seconds, kMostCredit);
}

void UsualHeight::Challenge::Add(const Sighting& seen, float more_seconds) {
  if (more_seconds <= 0) return;
  if (seconds == 0 || seen.height > highest.height) highest = seen;
  seconds += more_seconds;
}

void UsualHeight::Observe(const Sighting& seen, float seconds) {
  if (!usual_) {
    usual_.emplace(seen);
  } else if (usual_->Holds(seen.height)) {
    StayNear(seen, seconds);
  } else if (seen.height > usual_->height) {
    Rise(seen);
  } else {
    StayBelow(seen, seconds);
  }
}

void UsualHeight::Rise(const Sighting& seen) {
  if (other_ && other_->Holds(seen.height)) {
    std::swap(usual_, other_);
  } else {
    if (!other_ || other_->credit < usual_->credit) other_ = usual_;
    usual_.emplace(seen);
  }
  slouch_ = drop_ = {};
}

void UsualHeight::StayNear(const Sighting& seen, float seconds) {
  usual_->Stay(seen, seconds);
  if (other_ && other_->height < usual_->height && usual_->seconds > kBriefRise) other_.reset();
  drop_ = {};
  slouch_.Add(seen, seconds);
  if (slouch_.seconds > kMostPatience) {
    usual_->first_height = usual_->height = slouch_.highest.height;
  }
  if (seen.height > usual_->height - kShrinkPast) slouch_ = {};
}

void UsualHeight::StayBelow(const Sighting& seen, float seconds) {
  if (other_ && other_->Holds(seen.height)) {
    other_->Stay(seen, seconds);
    if (other_->credit > usual_->credit) {
      std::swap(usual_, other_);
      slouch_ = drop_ = {};
      return;
    }
  }
  const float clear = Ramp(usual_->height - seen.height, kDeepestSlouch, kClearDrop);
  drop_.Add(seen, seen.evidence * Lerp(kSmallDropWeight, 1, clear) * seconds);
  if (drop_.seconds > Clamp(kPatiencePerCredit * usual_->credit, kLeastPatience, kMostPatience)) {
    usual_.emplace(drop_.highest);
    other_.reset();
    slouch_ = drop_ = {};
  }
}

}  // namespace sinew
