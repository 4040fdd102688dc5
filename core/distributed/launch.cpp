#include "core/distributed/launch.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/child.h"
#include "core/platform/system.h"

#include <QFile>
#include <QLibrary>
#include <QThread>

namespace pupil {

namespace {

QString launcherFile() {
    return programFolder() + u'/' + programFileName(localLauncher(1).first());
}

} // namespace

bool hasMpi() {
    return QFile::exists(launcherFile());
}

int launchedWorkers(const QProcessEnvironment& environment, bool hasTerminal) {
    // The shell of `srun --pty` has its step's variables, but is the only task that runs what is typed. Tasks
    // that are started from there have no terminal, unless mpirun starts them.
    const bool isInShell = hasTerminal && environment.contains("SLURM_PTY_PORT");
    QString launched = isInShell ? "1" : environment.value("SLURM_STEP_NUM_TASKS", "1");
    launched = environment.value("OMPI_COMM_WORLD_SIZE", launched);
    const bool isOwn = !isInShell || environment.contains("MPI_LOCALNRANKS");
    return (isOwn ? environment.value("PMI_SIZE", launched) : launched).toInt();
}

void requireRoomFor(int workers) {
    if (workers > 1 && !hasMpi()) {
        throw Error(tr("This build of Pupil has no MPI, which several workers need."),
                    tr("Train with one worker."), Error::Kind::Unsupported);
    }
    if (const int cores = QThread::idealThreadCount(); workers > std::max(4, 2 * cores)) {
        throw Error(fill(tr("This machine has %1 cores, which is too few for %2 workers."), cores, workers),
                    tr("Choose fewer workers, or start them on several machines with mpirun or srun."),
                    Error::Kind::OverLimit);
    }
}

QStringList workerCommand(int workers, const QStringList& arguments) {
    requireRoomFor(workers);
    QStringList launcher = localLauncher(workers);
    launcher.first() = launcherFile();
    return (workers > 1 ? launcher : QStringList()) + QStringList{commandLineProgram()} + arguments;
}

std::unique_ptr<ProcessGroup> joinProcessGroup() {
    const int launched = launchedWorkers(QProcessEnvironment::systemEnvironment(),
                                         QFile("/dev/tty").open(QIODevice::ReadOnly));
    if (launched <= 1) {
        return nullptr;
    }
    QLibrary module(programFolder() + "/pupil-mpi");
    module.setLoadHints(QLibrary::ExportExternalSymbolsHint);
    const auto join = reinterpret_cast<JoinProcessGroup>(module.resolve("pupilJoinProcessGroup"));
    if (join == nullptr) {
        throw Error(fill(tr("MPI cannot be loaded (%1)."), module.errorString()),
                    tr("Install Pupil again, or train with one worker."), Error::Kind::Failure);
    }
    std::unique_ptr<ProcessGroup> processGroup(join());
    if (processGroup->place().size != launched) {
        throw Error(
            fill(tr("%1 workers were started by another MPI's launcher, so they cannot find each other."),
                 launched),
            fill(tr("Start them with %1, or with srun --mpi=pmi2."), workerCommand(2, {}).first()),
            Error::Kind::Mismatch);
    }
    if (const QString first = processGroup->broadcast(PUPIL_VERSION); first != PUPIL_VERSION) {
        throw Error(fill(tr("This worker is Pupil %1, and the first is Pupil %2."), PUPIL_VERSION, first),
                    tr("Install the same version on every machine."), Error::Kind::Mismatch);
    }
    return processGroup;
}

} // namespace pupil
