#ifndef SINEW_SOLVER_STAGES_INPUT_USUAL_HEIGHT_H_
#define SINEW_SOLVER_STAGES_INPUT_USUAL_HEIGHT_H_

#include <optional>

namespace sinew {

// The height at which a wearer's eyes usually are. People are often below it and seldom above, so
// a greater height takes its place at once. A lower one must outlast the credit that the usual one
// has earned, which a few seconds of a wrong height do not make large.
class UsualHeight {
 public:
  // A height that the eyes have stayed at.
  struct Sighting {
    float height = 0;    // Metres.
    float credit = 0;    // How likely it is to be a usual one, from 0 to 1.
    float evidence = 0;  // How fast it wears down a greater one: 1 in at most 20 s, 0 never.
  };

  void Observe(const Sighting& seen, float seconds);

  bool known() const { return usual_.has_value(); }
  // These are 0 until it is known.
  float height() const { return usual_ ? usual_->height : 0; }
  float seconds_held() const { return usual_ ? usual_->seconds : 0; }
  float credit() const { return usual_ ? usual_->credit : 0; }
  // Whether a height is the usual one, but for a slouch.
  bool IsNear(float other) const { return usual_ && usual_->Holds(other); }

 private:
  struct Held {
    explicit Held(const Sighting& seen);
    bool Holds(float other) const;
    void Stay(const Sighting& seen, float more_seconds);

    float first_height;
    float height;  // The greatest.
    float credit;
    float seconds = 0;
  };
  // The greatest height since the eyes were last any higher, and how long it has been.
  struct Challenge {
    void Add(const Sighting& seen, float more_seconds);

    Sighting highest;
    float seconds = 0;
  };

  void Rise(const Sighting& seen);
  void StayNear(const Sighting& seen, float seconds);
  void StayBelow(const Sighting& seen, float seconds);

  std::optional<Held> usual_;
  std::optional<Held> other_;  // The one before a recent rise, or the rise if it was undone.
  Challenge slouch_;
  Challenge drop_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_USUAL_HEIGHT_H_
