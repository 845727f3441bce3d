/* Weft: a sparse-implicit cloth engine. This header includes all of libweft's API. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "weft/base.h"
#include "weft/batch.h"
#include "weft/check.h"
#include "weft/checkpoint.h"
#include "weft/cloth.h"
#include "weft/collider.h"
#include "weft/environment.h"
#include "weft/files.h"
#include "weft/force.h"
#include "weft/gltf.h"
#include "weft/gradient.h"
#include "weft/look.h"
#include "weft/mesh.h"
#include "weft/motion.h"
#include "weft/obj.h"
#include "weft/ode.h"
#include "weft/parameters.h"
#include "weft/reaction.h"
#include "weft/rig.h"
#include "weft/sewing.h"
#include "weft/step.h"
#include "weft/world.h"

#endif
