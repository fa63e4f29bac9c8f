// The checks, each in a file of its name. They read summaries, and docs/checks says what they find.
#pragma once

#include "checks/Judge.h"

namespace cubby
{

void checkCheckThenUse(Judge &judge, const Summary &function, const Use &use);
void checkFixedTempPath(Judge &judge, const Summary &function, const Use &use);
void checkInsecureTempName(Judge &judge, const Summary &function, const Use &use);
void checkLoosePermissions(Judge &judge, const Summary &function, const Use &use);
void checkPrefixCompare(Judge &judge, const Summary &function);
void checkRealpathThenOpen(Judge &judge, const Summary &function, const Use &use);
void checkSwallowedEacces(Judge &judge, const Summary &function);

} // namespace cubby
