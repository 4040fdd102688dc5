#include "core/dataset/normal_class.h"

namespace pupil {

bool isNameOfNormal(const QString& name) {
    static const QRegularExpression normal(
        R"(^\d*(good|ok|normal|pass|nominal|defectfree|no(n|t)?defect(ive|s)?)$)");
    return plainName(name).contains(normal);
}

QString normalClassIn(const Dataset& dataset, const QString& wanted) {
    for (const QString& name : QStringList{wanted, "good", "ok", "normal", "pass"}) {
        for (const Qt::CaseSensitivity sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
            for (const ClassInfo& info : dataset.classes) {
                if (info.total() > 0 && info.name.compare(name, sensitivity) == 0) {
                    return info.name;
                }
            }
        }
    }
    QStringList trained;
    for (const ClassInfo& info : dataset.classes) {
        if (info.total() > 0 && isNameOfNormal(info.name)) {
            return info.name;
        }
        trained += QStringList(info.count(Split::Train) > 0 ? 1 : 0, info.name);
    }
    return trained.size() == 1 && dataset.splitRule.byFolders ? trained.first() : QString();
}

} // namespace pupil
