#include "proto/zmtp/mechanism.h"

namespace throng::proto::zmtp {
namespace {

class NullMechanism final : public Mechanism {
 public:
  explicit NullMechanism(Authorizer authorize) : authorize_(std::move(authorize)) {}

  std::string greeting() const override { return make_greeting("NULL", false); }

  std::string start(std::string metadata) override {
    if (authorize_) authorize_("");
    return make_command("READY", metadata);
  }

  Step answer(const Command& command) override {
    return {.peer_metadata = std::string(command.expect("READY"))};
  }

 private:
  Authorizer authorize_;
};

}  // namespace

std::unique_ptr<Mechanism> null_mechanism(Authorizer authorize) {
  return std::make_unique<NullMechanism>(std::move(authorize));
}

}  // namespace throng::proto::zmtp
