/* The least that judging can cost: runs cat on each file, on all cores, and looks at nothing.
 * With SCORER set, the output goes to a file, and `SCORER INPUT OUTPUT` is run after it. */
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;
static char **files;
static int count;
static atomic_int next, threads_started;

static void run(char **command, const char *input, const char *output) {
    posix_spawn_file_actions_t actions;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    if (input) posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    if (output) posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (posix_spawnp(&child, command[0], &actions, NULL, command, environ) != 0) exit(1);
    waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
}

static void *work(void *unused) {
    char *scorer = getenv("SCORER"), output[32];
    snprintf(output, sizeof output, "output-%d", threads_started++);
    for (int index; (index = next++) < count;) {
        run((char *[]){"cat", NULL}, files[index], scorer ? output : NULL);
        if (!scorer) continue;
        run((char *[]){scorer, files[index], output, NULL}, NULL, NULL);
        /* A new file is cheaper than a truncated one, which ext4 writes to the disk when it is closed. */
        unlink(output);
    }
    return unused;
}

int main(int argument_count, char **arguments) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[cores];
    files = arguments + 1;
    count = argument_count - 1;
    for (long core = 0; core < cores; core++) pthread_create(&threads[core], NULL, work, NULL);
    for (long core = 0; core < cores; core++) pthread_join(threads[core], NULL);
}
