// Qt is not built with ThreadSanitizer, which therefore cannot see that a queued call or a pool's task comes
// after whatever led to it. This main tells it of those two hand-overs, by way of the linker's --wrap.
#include "tests/support/suite.h"

#include <QThreadPool>

#include <atomic>

namespace {

std::atomic<int> queuedCalls;
std::atomic<int> endedTasks;

class Application : public QCoreApplication {
public:
    using QCoreApplication::QCoreApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        std::ignore = queuedCalls.load(std::memory_order_acquire);
        return QCoreApplication::notify(receiver, event);
    }
};

class HandedTask : public QRunnable {
public:
    explicit HandedTask(QRunnable* task) { m_task.store(task, std::memory_order_release); }

    void run() override {
        std::unique_ptr<QRunnable>(m_task.load(std::memory_order_acquire))->run();
        endedTasks.fetch_add(1, std::memory_order_release);
    }

private:
    std::atomic<QRunnable*> m_task;
};

} // namespace

bool realInvoke(QObject*, void*, int, qsizetype, const void*, const void*,
                const void*) asm("__real_" PUPIL_INVOKE);
bool invoke(QObject* receiver, void* call, int type, qsizetype count, const void* values, const void* names,
            const void* types) asm("__wrap_" PUPIL_INVOKE);
bool invoke(QObject* receiver, void* call, int type, qsizetype count, const void* values, const void* names,
            const void* types) {
    queuedCalls.fetch_add(1, std::memory_order_release);
    return realInvoke(receiver, call, type, count, values, names, types);
}

void realStart(QThreadPool*, QRunnable*, int) asm("__real_" PUPIL_START);
void start(QThreadPool* pool, QRunnable* task, int priority) asm("__wrap_" PUPIL_START);
void start(QThreadPool* pool, QRunnable* task, int priority) {
    realStart(pool, new HandedTask(task), priority);
}

bool realWait(QThreadPool*, QDeadlineTimer) asm("__real_" PUPIL_WAIT);
bool waitForDone(QThreadPool* pool, QDeadlineTimer deadline) asm("__wrap_" PUPIL_WAIT);
bool waitForDone(QThreadPool* pool, QDeadlineTimer deadline) {
    const bool done = realWait(pool, deadline);
    std::ignore = endedTasks.load(std::memory_order_acquire);
    return done;
}

void realEnd(QThreadPool*) asm("__real_" PUPIL_END);
void endPool(QThreadPool* pool) asm("__wrap_" PUPIL_END);
void endPool(QThreadPool* pool) {
    realEnd(pool); // the destructor, which waits too
    std::ignore = endedTasks.load(std::memory_order_acquire);
}

int main(int argc, char** argv) {
    const Application application(argc, argv);
    return pupil::test::runSuite(QCoreApplication::arguments());
}
