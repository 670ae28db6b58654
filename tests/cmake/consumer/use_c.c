// Solves a model file's rest pose and makes a client, through the C libraries.

#include <stdio.h>

#include "sinew/c/client.h"
#include "sinew/c/solver.h"

int main(int argc, char** argv) {
  static char model[1 << 20];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 2;
  const sinew_rig_source source = {sizeof(source), model, fread(model, 1, sizeof(model), file)};
  fclose(file);

  const sinew_client_options options = {sizeof(options)};
  const sinew_tracking tracking = {sizeof(tracking)};
  sinew_error error = {sizeof(error)};
  sinew_pose pose = {sizeof(pose)};
  sinew_client* client = NULL;
  sinew_solver* solver = NULL;
  if (sinew_client_create(&options, &client, &error) != 0 ||
      sinew_solver_create(&source, NULL, &solver, &error) != 0 ||
      sinew_solver_solve(solver, &tracking, &pose, &error) != 0) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("%u joints\n", pose.joint_count);
  sinew_solver_destroy(solver);
  sinew_client_destroy(client);
  return 0;
}
