#include "core/tasks/built_in.h"

#include "core/task/registry.h"
#include "core/tasks/anomaly/task.h"
#include "core/tasks/classify/task.h"
#include "core/tasks/detect/task.h"
#include "core/tasks/generate/task.h"
#include "core/tasks/recommend/task.h"
#include "core/tasks/segment/task.h"
#include "core/tasks/tabular/task.h"

namespace pupil {

void registerBuiltInTasks() {
    registerTask(std::make_unique<ClassifyTask>());
    registerTask(std::make_unique<AnomalyTask>());
    registerTask(std::make_unique<DetectTask>());
    registerTask(std::make_unique<SegmentTask>(AnnotationKind::Masks));
    registerTask(std::make_unique<SegmentTask>(AnnotationKind::Instances));
    registerTask(std::make_unique<GenerateTask>());
    registerTask(std::make_unique<TabularTask>());
    registerTask(std::make_unique<RecommendTask>());
}

} // namespace pupil
