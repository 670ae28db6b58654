// Lists the avatars of the daemon at $SINEW_SERVER.

#include <iostream>

#include "sinew/client.h"

int main() {
  const auto client = sinew::Client::Create();
  const auto avatars = client.ok() ? client->ListAvatars() : client.status();
  if (!avatars.ok()) {
    std::cerr << avatars.status() << '\n';
    return 1;
  }
  for (const sinew::v1::Avatar& avatar : *avatars) std::cout << avatar.name() << '\n';
}
