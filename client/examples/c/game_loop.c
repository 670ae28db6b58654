// A game loop: registers a model, equips a sword, sends tracking and reads poses.
// Usage: sinew_example_c MODEL     (SINEW_SERVER names the daemon)

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "sinew/c/client.h"

static sinew_error error = {.size = sizeof(sinew_error)};
static char model[128 << 20];

static void Check(int32_t code) {
  if (code == 0) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

int main(int argc, char** argv) {
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) {
    fputs("usage: sinew_example_c MODEL\n", stderr);
    return 1;
  }
  const sinew_rig_source source = {
      .size = sizeof(source), .model = model, .model_size = fread(model, 1, sizeof(model), file)};
  fclose(file);

  sinew_client* client = NULL;
  char* rig = NULL;
  const char* avatar = "c-player";
  Check(sinew_client_create(NULL, &client, &error));
  Check(sinew_client_register_rig(client, &source, &rig, &error));
  Check(sinew_client_create_avatar(client, avatar, rig, "{\"temporary\": true}", &error));
  Check(sinew_client_equip(client, avatar, "right_hand", "sword", NULL, &error));
  Check(sinew_client_subscribe(client, &avatar, 1, &error));

  const struct timespec frame_time = {.tv_nsec = 11000000};
  sinew_tracking tracking = {.size = sizeof(tracking), .head = {{0, 1.65F, 0}, {0, 0, 0, 1}}};
  sinew_pose pose = {.size = sizeof(pose)};
  for (int drawn = 0; drawn < 45; nanosleep(&frame_time, NULL)) {
    tracking.time_ns += frame_time.tv_nsec;
    Check(sinew_client_publish(client, avatar, &tracking, &error));
    if (sinew_client_sample(client, avatar, &pose, NULL) != 0 || pose.tracking_lost) continue;
    // Here a game would give pose.local to the nodes that pose.joint_names names.
    const sinew_vec3 sword = pose.items[0].position;
    printf("%u joints, sword at %g %g %g\n", pose.joint_count, sword.x, sword.y, sword.z);
    ++drawn;
  }
  sinew_free(rig);
  sinew_client_destroy(client);
}
