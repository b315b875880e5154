/* The least that judging can cost: runs cat on each file, on all cores, and looks at nothing. */
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;
static char **files;
static int count;
static atomic_int next;

static void *work(void *unused) {
    char *command[] = {"cat", NULL};
    for (int index; (index = next++) < count;) {
        posix_spawn_file_actions_t actions;
        pid_t child;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, files[index], O_RDONLY, 0);
        if (posix_spawnp(&child, command[0], &actions, NULL, command, environ) != 0) exit(1);
        waitpid(child, NULL, 0);
        posix_spawn_file_actions_destroy(&actions);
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
