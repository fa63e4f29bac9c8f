import Cubby.Model
import Cubby.Spelling
import Cubby.Walk
import Cubby.Normalize
import Cubby.Decide
import Cubby.Rules
import Cubby.Tree
