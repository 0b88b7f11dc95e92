package exec

import (
	"testing"
	"testing/synctest"
)

func TestRepliesWaitForRoomButNeverForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var budget memoryBudget
		finish := make(chan struct{})
		shares := make([]memoryShare, 4)
		for i := range shares {
			shares[i].budget = &budget
			_ = shares[i].Reserve(t.Context(), replyBudget/len(shares))
		}
		// The budget is spent, and each holder needs more before it can end.
		for i := range shares {
			go func() {
				_ = shares[i].Reserve(t.Context(), replyBudget)
				<-finish
				shares[i].releaseAll()
			}()
		}
		for range shares {
			synctest.Wait()
			if budget.used > 2*replyBudget {
				t.Errorf("%d bytes are in use", budget.used)
			}
			finish <- struct{}{}
		}
		synctest.Wait()
		if budget.used != 0 || budget.overdrawer != nil {
			t.Errorf("%d bytes are left in use", budget.used)
		}
	})
}
